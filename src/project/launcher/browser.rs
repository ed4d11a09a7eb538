//! A second tileprobe process, which stands between our pipes and a page: it serves the game on loopback, starts the browser on that,
//! and passes each line on through a WebSocket.

use std::error::Error;
use std::io::{self, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use regex::bytes::Regex;
use tiny_http::{Header, Request, Response, Server};
use tungstenite::protocol::{Role, WebSocketConfig};
use tungstenite::{Message, WebSocket};

use super::parts;
use crate::project::home::is_within;

const OUR_FOLDER: &str = "tileprobe~/";
const TAKING_OVER: &[u8] = b"<script>parent.tileprobe(window)</script>";
const SERVING_THREADS: usize = 4;
const ALWAYS: [&str; 12] = [
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--autoplay-policy=no-user-gesture-required",
    "--password-store=basic",
    "--log-level=3",
];

type Failure = Box<dyn Error + Send + Sync>;

struct ServedSite {
    root: PathBuf,
    /// Any page that the user has open could ask a loopback server, but only ours is told this.
    secret: String,
    doctype: Regex,
}

/// Returns whether it ended as it should: its input did, or a person closed the window.
pub(crate) fn serve_a_browser(program: &Path, root: &Path, page: &str) -> Result<bool, Failure> {
    let has_a_window = std::env::var_os("TILEPROBE_WINDOW").is_some();
    let secret: String = std::iter::repeat_with(fastrand::alphanumeric).take(32).collect();
    let files = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let lines = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let [files_at, lines_at] = [files.local_addr()?, lines.local_addr()?];
    let server = Arc::new(Server::from_listener(files, None)?);
    let site = Arc::new(ServedSite {
        root: root.to_owned(),
        secret: secret.clone(),
        doctype: Regex::new(r"(?i)<!doctype[^>]*>")?,
    });
    for (server, site) in vec![(server, site); SERVING_THREADS] {
        std::thread::spawn(move || server.incoming_requests().for_each(|request| site.answer(request)));
    }

    let page =
        Vec::from_iter(page.split('/').map(|part| utf8_percent_encode(part, NON_ALPHANUMERIC).to_string()))
            .join("/");
    let window = if has_a_window { "&window" } else { "" };
    let address = format!(
        "http://{files_at}/{OUR_FOLDER}index.html?socket=ws://{lines_at}/{secret}&page=/{}{window}",
        page.replace('%', "%25")
    );
    let mut command = browser_on(program, &address, has_a_window)?;
    if std::env::var_os("TILEPROBE_OFFLINE").is_some() {
        // All but our own two ports go by way of a proxy that is not there.
        command.args([
            "--proxy-server=http://offline.invalid",
            // Chromium's headless shell and the full browser each know one of these.
            "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
            "--webrtc-ip-handling-policy=disable_non_proxied_udp",
        ]);
        command.arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        command.arg(format!("--proxy-bypass-list=<-loopback>;{files_at};{lines_at}"));
    }
    let mut browser = command.spawn()?;
    let outcome =
        first_call(&lines, &secret, &mut browser).and_then(|socket| pass_lines_on(socket, has_a_window));
    // It may have gone already.
    let _ = browser.kill();
    outcome
}

fn browser_on(program: &Path, address: &str, has_a_window: bool) -> Result<Command, Failure> {
    let home =
        PathBuf::from(std::env::var_os("TILEPROBE_HOME").ok_or("this command is only for tileprobe itself")?);
    let mut command = Command::new(program);
    command.args(ALWAYS).arg(format!("--user-data-dir={}", home.join("browser").display()));
    // It refuses to run as root otherwise, as it is in most containers.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&home.metadata()?) == 0 {
        command.args(["--no-sandbox", "--test-type"]);
    }
    if has_a_window {
        command.arg(format!("--app={address}")).arg("--window-size=1280,900");
    } else {
        command.args(["--headless", "--disable-gpu", "--mute-audio", "--window-size=1300,1100", address]);
    }
    command.env("TMPDIR", &home).stdin(Stdio::null()).stdout(Stdio::null());
    Ok(command)
}

fn first_call(
    listener: &TcpListener,
    secret: &str,
    browser: &mut Child,
) -> Result<WebSocket<TcpStream>, Failure> {
    listener.set_nonblocking(true)?;
    loop {
        if let Some(status) = browser.try_wait()?.filter(|status| !status.success()) {
            return Err(format!("the browser ended ({status}) before it opened the game").into());
        }
        let Ok((stream, _)) = listener.accept() else {
            std::thread::sleep(Duration::from_millis(5));
            continue;
        };
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        let mut first_line = [0; 64];
        let length = stream.peek(&mut first_line)?;
        if first_line[..length].starts_with(format!("GET /{secret} ").as_bytes()) {
            let unlimited = WebSocketConfig::default().max_message_size(None).max_frame_size(None);
            return tungstenite::accept_with_config(stream, Some(unlimited))
                .map_err(|error| error.to_string().into());
        }
    }
}

fn pass_lines_on(mut socket: WebSocket<TcpStream>, has_a_window: bool) -> Result<bool, Failure> {
    let mut to_the_page = WebSocket::from_raw_socket(socket.get_ref().try_clone()?, Role::Server, None);
    let requests = std::thread::spawn(move || {
        let _ = io::stdin()
            .lines()
            .map_while(Result::ok)
            .try_for_each(|line| to_the_page.send(Message::text(line)).ok());
        to_the_page
    });
    while let Ok(Message::Text(line)) = socket.read() {
        match line.as_str() {
            "crash" => return Ok(false),
            reply if reply.starts_with("tileprobe ") => writeln!(io::stdout(), "{reply}")?,
            other => writeln!(io::stderr(), "{other}")?,
        }
    }
    Ok(has_a_window || requests.is_finished())
}

impl ServedSite {
    fn answer(&self, request: Request) {
        let cookie = format!("tileprobe={}", self.secret);
        let has_the_cookie = request.headers().iter().any(|header| header.value.as_str().contains(&cookie));
        let (path, query) = request.url().split_once('?').unwrap_or((request.url(), ""));
        let path = percent_decode_str(path.trim_start_matches('/')).decode_utf8_lossy();
        let is_ours = has_the_cookie || query.contains(&self.secret);
        let contents = if is_ours { self.contents_of(&path) } else { None };
        let response = match contents {
            Some(bytes) => {
                let kind = mime_guess::from_path(&*path).first_or_octet_stream();
                let headers = [
                    ("Content-Type", kind.to_string()),
                    ("Cache-Control", "max-age=86400, immutable".to_owned()),
                    ("Set-Cookie", format!("{cookie}; Path=/; HttpOnly; SameSite=Strict")),
                ];
                let headers =
                    headers.into_iter().filter_map(|(name, value)| Header::from_bytes(name, value).ok());
                headers.fold(Response::from_data(bytes), Response::with_header)
            }
            None => Response::from_data([]).with_status_code(404),
        };
        // The page may have been left meanwhile.
        let _ = request.respond(response.with_chunked_threshold(usize::MAX));
    }

    fn contents_of(&self, path: &str) -> Option<Vec<u8>> {
        if let Some(name) = path.strip_prefix(OUR_FOLDER) {
            return parts::BROWSER
                .iter()
                .find(|(own, _)| *own == name)
                .map(|(_, text)| text.as_bytes().to_vec());
        }
        let path = Path::new(path);
        let mut bytes = is_within(path).then(|| std::fs::read(self.root.join(path)).ok())??;
        if crate::files::has_extension(path, &["html", "htm"]) {
            // Ahead of the doctype it would change how the page is laid out. No line is added, so that errors keep theirs.
            let at = self.doctype.find(&bytes).map_or(0, |found| found.end());
            bytes.splice(at..at, TAKING_OVER.iter().copied());
        }
        Some(bytes)
    }
}
