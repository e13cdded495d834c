use proptest::prelude::*;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream};

use super::*;

struct Server(BufReader<DuplexStream>);

fn connected() -> (Peer, Server) {
    let (ours, theirs) = tokio::io::duplex(1 << 20);
    let (input, output) = tokio::io::split(ours);
    (Peer::new(input, output), Server(BufReader::new(theirs)))
}

impl Server {
    async fn receive(&mut self) -> Value {
        let mut line = String::new();
        self.0.read_line(&mut line).await.unwrap();
        serde_json::from_str(&line).unwrap()
    }

    async fn send(&mut self, line: impl std::fmt::Display) {
        self.0.write_all(format!("{line}\n").as_bytes()).await.unwrap();
    }

    async fn answer(&mut self, request: &Value, text: &str) {
        self.send(
            json!({ "id": request["id"], "result": { "content": [{ "type": "text", "text": text }] } }),
        )
        .await;
    }
}

/// The outcome of one call, whose reply is `line`.
async fn reply_of(line: &str) -> Result<ToolResult> {
    let (peer, mut server) = connected();
    let serve = async {
        server.receive().await;
        server.send(line).await;
    };
    tokio::join!(peer.call_tool("t", &Value::Null), serve).0
}

#[tokio::test]
async fn a_cancelled_call_tells_the_server_and_its_late_reply_is_dropped() {
    let (peer, mut server) = connected();
    let abandoned = tokio::select! {
        _ = peer.call_tool("first", &Value::Null) => unreachable!(),
        request = server.receive() => request,
    };
    assert_eq!(server.receive().await["params"]["requestId"], abandoned["id"]);
    let serve = async {
        let request = server.receive().await;
        server.answer(&abandoned, "late").await;
        server.answer(&request, "fresh").await;
    };
    assert_eq!(tokio::join!(peer.call_tool("second", &Value::Null), serve).0.unwrap().text, "fresh");
}

#[tokio::test]
async fn half_a_surrogate_pair_and_unknown_content_do_not_fail_the_call() {
    let line =
        r#"{"id":1,"result":{"isError":true,"content":[{"type":"text","text":"a\ud83d"},{"type":"x"}]}}"#;
    let result = reply_of(line).await.unwrap();
    assert!(result.is_error);
    assert_eq!(result.text.replace('\u{fffd}', ""), "a\n[x content left out]");
}

#[tokio::test]
async fn a_broken_reply_fails_its_call_at_once() {
    assert!(matches!(reply_of(r#"{"id":1,"result":{"content":["#).await, Err(Error::Malformed(_))));
    assert_eq!(reply_of(r#"{"id":1,"error":{"message":"no"}}"#).await, Err(Error::Refused("no".into())));
}

#[tokio::test]
async fn pages_that_go_in_a_circle_end_the_listing() {
    let (peer, mut server) = connected();
    let serve = async {
        for _ in 0..2 {
            let request = server.receive().await;
            server.send(json!({ "id": request["id"], "result": { "tools": [], "nextCursor": "a" } })).await;
        }
    };
    assert!(matches!(tokio::join!(peer.list_tools(), serve).0, Err(Error::Malformed(_))));
}

proptest! {
    #![proptest_config(testing::seeded())]
    #[test]
    fn each_call_gets_its_own_reply_in_any_order_among_noise(
        order in Just((0..8usize).collect::<Vec<_>>()).prop_shuffle(),
        noise in r#"[^\n]{0,40}|\{"id":(null|99|"1"),"result":\{\}\}|\{"id":1,"method":"ping"\}"#,
    ) {
        tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
            let (peer, mut server) = connected();
            let peer = std::sync::Arc::new(peer);
            let (mut calls, mut requests) = (Vec::new(), Vec::new());
            for number in 0..8 {
                let peer = peer.clone();
                calls.push(tokio::spawn(async move { peer.call_tool(&number.to_string(), &Value::Null).await }));
                requests.push(server.receive().await);
            }
            for number in order {
                server.send(&noise).await;
                server.answer(&requests[number], &number.to_string()).await;
            }
            for (number, call) in calls.into_iter().enumerate() {
                assert_eq!(call.await.unwrap().unwrap().text, number.to_string());
            }
        });
    }
}
