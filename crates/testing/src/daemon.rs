//! A socket in the test's own process that greets and answers like codegraph's daemon.

use std::path::Path;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::UnixListener;
use tokio::task::JoinHandle;

/// Serves one client of the project at `root`, and ends when it hangs up. A call's answer is its query,
/// but the query `hang` gets none.
pub fn serve_one_client(root: &Path) -> JoinHandle<()> {
    let socket = root.join(".codegraph/daemon.sock");
    let listener = UnixListener::bind(&socket).unwrap();
    tokio::spawn(async move {
        let (input, mut output) = listener.accept().await.unwrap().0.into_split();
        let hello = json!({ "codegraph": "1.6.1", "pid": 1, "socketPath": socket, "protocol": 1 });
        output.write_all(format!("{hello}\n").as_bytes()).await.unwrap();
        let mut lines = BufReader::new(input).lines();
        while let Ok(Some(line)) = lines.next_line().await {
            let request: Value = serde_json::from_str(&line).unwrap();
            let query = request["params"]["arguments"]["query"].as_str().unwrap_or_default();
            let result = json!({ "tools": [], "content": [{ "type": "text", "text": query }] });
            if query != "hang" {
                let _ = output
                    .write_all(format!("{}\n", json!({ "id": request["id"], "result": result })).as_bytes())
                    .await;
            }
        }
    })
}
