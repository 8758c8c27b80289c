//! Listening, and the checks that every request passes.
//!
//! Any web page that the user visits can send requests to 127.0.0.1. The browser then names that page
//! in `Origin`, or, if the page has made its own name resolve to this address, in `Host`. So both
//! must be ours.

use std::convert::Infallible;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{
    ALLOW, CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, HOST, HeaderValue, ORIGIN,
    X_CONTENT_TYPE_OPTIONS,
};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use serde_json::json;

use super::{Call, Endpoint, Server, assets};
use crate::study::{Error, ErrorKind};

/// A connection that brings no request for this long is closed.
const IDLE_TIME: Duration = Duration::from_secs(120);
/// After the last response, what the client still sends is discarded for at most this long.
const LINGER_TIME: Duration = Duration::from_secs(10);
/// When the system refuses a connection, as it does when too many are open, the next waits this long.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);
const POLICY: &str = "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'";
const JSON: &str = "application/json";

type Response = hyper::Response<Full<Bytes>>;

/// Takes the first of `ports` that is free, where 0 is any port.
pub(crate) fn listen(ports: &[u16]) -> io::Result<TcpListener> {
    let addresses: Vec<_> = ports.iter().map(|&port| (Ipv4Addr::LOCALHOST, port).into()).collect();
    TcpListener::bind::<&[_]>(&addresses)
}

/// Serves until the program ends. One thread moves the bytes, and each request's work has a thread of its own.
pub(crate) fn serve(server: Server, listener: TcpListener) -> io::Result<()> {
    let (server, port) = (Arc::new(server), listener.local_addr()?.port());
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        loop {
            let Ok((mut stream, _)) = listener.accept().await else {
                tokio::time::sleep(ACCEPT_PAUSE).await;
                continue;
            };
            stream.set_nodelay(true).ok();
            let server = Arc::clone(&server);
            let service = service_fn(move |request| respond(Arc::clone(&server), port, request));
            let mut builder = http1::Builder::new();
            builder.timer(TokioTimer::new()).header_read_timeout(IDLE_TIME);
            tokio::spawn(async move {
                builder.serve_connection(TokioIo::new(&mut stream), service).await.ok();
                // Closing with a refused body unread would reset the connection, and the client would lose the reason.
                tokio::time::timeout(LINGER_TIME, tokio::io::copy(&mut stream, &mut tokio::io::sink()))
                    .await
                    .ok();
            });
        }
    })
}

async fn respond(server: Arc<Server>, port: u16, request: Request<Incoming>) -> Result<Response, Infallible> {
    let (method, path) = (request.method().clone(), request.uri().path().to_owned());
    let response = if let Err(message) = check_sender(&request, port) {
        refusal(StatusCode::FORBIDDEN, &message)
    } else if let Some((kind, contents)) = assets::find(&path) {
        match method {
            Method::GET | Method::HEAD => response(StatusCode::OK, kind, contents.into()),
            _ => wrong_method("GET, HEAD"),
        }
    } else if let Some(name) = path.strip_prefix("/api/")
        && let Some(endpoint) = Endpoint::find(name)
    {
        match method {
            Method::POST => {
                call(server, endpoint, name, request).await.unwrap_or_else(|error| failed(&error))
            }
            _ => wrong_method("POST"),
        }
    } else {
        failed(&Error::not_found("there is no such route"))
    };
    log::debug!("{method} {path}: {}", response.status());
    Ok(response)
}

async fn call(
    server: Arc<Server>,
    endpoint: Endpoint,
    name: &str,
    request: Request<Incoming>,
) -> Result<Response, Error> {
    let query = request.uri().query().unwrap_or_default().into();
    let body = read_body(request.into_body(), endpoint.most_bytes()).await?;
    let answer = server.answer(Call { endpoint, name: name.into(), query, body }).await?;
    Ok(response(StatusCode::OK, JSON, format!("{answer}\n").into()))
}

fn check_sender(request: &Request<Incoming>, port: u16) -> Result<(), String> {
    let is_ours = |authority: &str| {
        let (host, given_port) = authority.split_once(':').unwrap_or((authority, "80"));
        (host == "127.0.0.1" || host.eq_ignore_ascii_case("localhost")) && given_port == port.to_string()
    };
    let all_ours = |header, scheme| {
        let is_our_value = |value: &HeaderValue| value.to_str().ok()?.strip_prefix(scheme).map(is_ours);
        request.headers().get_all(header).iter().all(|value| is_our_value(value) == Some(true))
    };
    let names_us = request.headers().contains_key(HOST) && all_ours(HOST, "");
    if !names_us || request.uri().authority().is_some_and(|host| !is_ours(host.as_str())) {
        return Err(format!("the Host must be 127.0.0.1:{port} or localhost:{port}"));
    }
    if !all_ours(ORIGIN, "http://") {
        return Err("requests from other web pages are refused".into());
    }
    Ok(())
}

async fn read_body(body: Incoming, most_bytes: usize) -> Result<Vec<u8>, Error> {
    if body.size_hint().lower() > most_bytes as u64 {
        return Err(Error::too_large(most_bytes));
    }
    // A chunked body does not state its length.
    match Limited::new(body, most_bytes).collect().await {
        Ok(collected) => Ok(collected.to_bytes().into()),
        Err(error) if error.is::<LengthLimitError>() => Err(Error::too_large(most_bytes)),
        Err(error) => Err(Error::bad_request(error)),
    }
}

fn failed(error: &Error) -> Response {
    let status = match error.kind {
        ErrorKind::BadRequest => StatusCode::BAD_REQUEST,
        ErrorKind::NotFound => StatusCode::NOT_FOUND,
        ErrorKind::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        ErrorKind::Busy => StatusCode::TOO_MANY_REQUESTS,
        ErrorKind::Stopped => StatusCode::SERVICE_UNAVAILABLE,
        ErrorKind::Failed => StatusCode::INTERNAL_SERVER_ERROR,
    };
    response(status, JSON, format!("{}\n", json!(error)).into())
}

fn wrong_method(allowed: &'static str) -> Response {
    let mut response = refusal(StatusCode::METHOD_NOT_ALLOWED, &format!("this route takes {allowed}"));
    response.headers_mut().insert(ALLOW, HeaderValue::from_static(allowed));
    response
}

fn refusal(status: StatusCode, message: &str) -> Response {
    let mut response = failed(&Error::bad_request(message));
    *response.status_mut() = status;
    response
}

fn response(status: StatusCode, kind: &'static str, body: Bytes) -> Response {
    let mut response = Response::new(Full::new(body));
    *response.status_mut() = status;
    let headers = [
        (CONTENT_TYPE, kind),
        (CONTENT_SECURITY_POLICY, POLICY),
        (X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (CACHE_CONTROL, "no-store"),
    ];
    for (name, value) in headers {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
