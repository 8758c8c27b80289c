//! A running `flank board`, and just enough HTTP to send it any headers.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

use crate::common::FLANK;

pub struct Board {
    child: Child,
    pub port: u16,
    _folder: Option<TempDir>,
}

impl Board {
    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut board = Self::with_work(&folder.path().join("work.json"));
        board._folder = Some(folder);
        board
    }

    pub fn with_work(work: &Path) -> Self {
        let mut command = Command::new(FLANK);
        command.args(["board", "--port", "0", "--no-open", "--threads", "1", "--work"]).arg(work);
        let mut child =
            command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut address = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut address).unwrap();
        let port = address.strip_prefix("http://127.0.0.1:").and_then(|rest| rest.strip_suffix("/\n"));
        Self { child, port: port.expect(&address).parse().unwrap(), _folder: None }
    }

    pub fn host(&self) -> String {
        format!("Host: 127.0.0.1:{}", self.port)
    }

    /// The status and the body. `head` is the request's lines, without the protocol's name.
    pub fn send(&self, head: &[&str], body: &[u8]) -> (u16, String) {
        let mut response = String::new();
        self.begin(head, body).read_to_string(&mut response).unwrap();
        (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.into())
    }

    /// Sends a request and reads nothing yet. Dropping the stream is a client that leaves.
    pub fn begin(&self, head: &[&str], body: &[u8]) -> TcpStream {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        let headers: String = head[1..].iter().map(|header| format!("{header}\r\n")).collect();
        let head = format!("{} HTTP/1.1\r\n{headers}Connection: close\r\n\r\n", head[0]);
        stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
        stream
    }

    pub fn post_text(&self, route: &str, body: &str) -> (u16, Value) {
        self.post_bytes(route, body.as_bytes())
    }

    pub fn post_bytes(&self, route: &str, body: &[u8]) -> (u16, Value) {
        let head = [&format!("POST /api/{route}"), &self.host(), &format!("Content-Length: {}", body.len())];
        let (status, body) = self.send(&head.map(String::as_str), body);
        (status, serde_json::from_str(&body).expect(&body))
    }

    /// The answer to a request that must succeed.
    #[track_caller]
    pub fn post(&self, route: &str, request: Value) -> Value {
        let (status, answer) = self.post_text(route, &request.to_string());
        assert_eq!(status, 200, "{route}: {answer}");
        answer
    }
}

impl Drop for Board {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
