//! What one line from the server means.

use bstr::ByteSlice;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::error::{Error, Result};
use crate::framing::{Frame, last};

/// Real answers are about 25 KB. This only keeps a broken server from filling pi's memory.
pub const MAX_LINE_MIB: usize = 16;

#[derive(Debug)]
pub enum Message {
    Reply {
        id: u64,
        outcome: Result<Box<RawValue>>,
    },
    Request {
        id: Value,
        method: String,
    },
    /// A notification, a log line, or a reply to nobody.
    Noise,
}

#[derive(Deserialize)]
struct Envelope {
    #[serde(default)]
    id: Value,
    method: Option<String>,
    result: Option<Box<RawValue>>,
    error: Option<Value>,
}

impl From<Frame> for Message {
    fn from(frame: Frame) -> Self {
        match frame {
            Frame::Overlong { head, tail } => failed(&head, &tail, Error::TooLarge(MAX_LINE_MIB)),
            Frame::Line(line) => match serde_json::from_str::<Envelope>(&String::from_utf8_lossy(&line)) {
                Ok(envelope) => envelope.into(),
                Err(error) => failed(&line, &line, Error::Malformed(error.to_string())),
            },
        }
    }
}

impl From<Envelope> for Message {
    fn from(Envelope { id, method, result, error }: Envelope) -> Self {
        if let Some(method) = method {
            return if id.is_null() { Self::Noise } else { Self::Request { id, method } };
        }
        let Some(id) = id.as_u64() else { return Self::Noise };
        let outcome = match error {
            Some(error) => Err(Error::Refused(match error["message"].as_str() {
                Some(message) => message.into(),
                None => error.to_string(),
            })),
            None => result.ok_or_else(|| Error::Malformed("it has no result".into())),
        };
        Self::Reply { id, outcome }
    }
}

/// Fails the call that an unreadable reply was for, so that it does not wait for its deadline.
fn failed(head: &[u8], tail: &[u8], error: Error) -> Message {
    let id = leading_id(head).or_else(|| trailing_id(tail)).filter(|_| head.starts_with(b"{"));
    id.map_or(Message::Noise, |id| Message::Reply { id, outcome: Err(error) })
}

/// An id counts only among the outer object's own keys: before the first nested object…
fn leading_id(head: &[u8]) -> Option<u64> {
    id_in(head.split_str("{").nth(1)?)
}

/// …or after the last.
fn trailing_id(tail: &[u8]) -> Option<u64> {
    id_in(last(tail, 64).trim_ascii_end().strip_suffix(b"}")?.rsplit_str("}").next()?)
}

fn id_in(keys: &[u8]) -> Option<u64> {
    if keys.contains_str("\"method\"") {
        return None;
    }
    let value = keys.split_once_str("\"id\":")?.1.split_str(",").next()?;
    value.trim_ascii().to_str().ok()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use serde_json::json;

    proptest! {
        #![proptest_config(testing::seeded())]
        #[test]
        fn an_overlong_reply_fails_its_own_call(id: u32, decoy: u32, text in ".{200,300}", id_first: bool) {
            let result = json!({ "id": decoy, "text": text, "nested": { "id": decoy } });
            let line = if id_first {
                json!({ "jsonrpc": "2.0", "id": id, "result": result })
            } else {
                json!({ "result": result, "jsonrpc": "2.0", "id": id })
            };
            let frame = crate::framing::Framer::new(150).push(format!("{line}\r\n").as_bytes()).remove(0);
            let Message::Reply { id: failed, outcome } = frame.into() else { panic!("no reply in {line}") };
            prop_assert_eq!((failed, outcome.unwrap_err()), (id.into(), Error::TooLarge(MAX_LINE_MIB)));
        }

        #[test]
        fn bytes_that_name_no_id_are_noise(line in prop::collection::vec(any::<u8>(), 0..200)) {
            prop_assert!(matches!(Frame::Line(line).into(), Message::Noise));
        }
    }
}
