//! As much HTTP as the agents' clients need: one JSON request and one response a connection.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::net::UnixStream;

use anyhow::{Context, Result};
use serde_json::Value;

pub(super) struct Request {
    /// The target without its query.
    pub path: String,
    /// Names are in lower case.
    pub headers: BTreeMap<String, String>,
    /// Null unless the body is JSON.
    pub body: Value,
}

pub(super) struct Response {
    pub status: u64,
    pub content_type: &'static str,
    pub body: String,
}

impl Response {
    pub(super) fn json(status: u64, body: &Value) -> Self {
        Self { status, content_type: "application/json", body: body.to_string() }
    }
}

pub(super) fn exchange(
    mut stream: &UnixStream,
    answer: impl FnOnce(Request) -> Response,
) -> Result<()> {
    let Response { status, content_type, body } = answer(read(stream)?);
    let response = format!(
        "HTTP/1.1 {status} Scripted\r\ncontent-type: {content_type}\r\n\
         content-length: {}\r\nconnection: close\r\n\r\n{body}",
        body.len()
    );
    Ok(stream.write_all(response.as_bytes())?)
}

fn read(stream: &UnixStream) -> Result<Request> {
    let mut reader = BufReader::new(stream);
    let mut lines = reader.by_ref().lines().map_while(Result::ok);
    let start = lines.next().context("no request")?;
    let path = start.split([' ', '?']).nth(1).context("no target")?.to_owned();
    let header = |line: String| {
        line.split_once(':').map(|(name, value)| (name.to_lowercase(), value.trim().to_owned()))
    };
    let headers: BTreeMap<_, _> = lines.map_while(header).collect();
    let mut body = vec![0; headers.get("content-length").map_or(Ok(0), |length| length.parse())?];
    reader.read_exact(&mut body)?;
    Ok(Request { path, headers, body: serde_json::from_slice(&body).unwrap_or_default() })
}
