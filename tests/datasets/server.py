"""A real HTTP server on loopback, which mirrors GroupLens and IMDb and can misbehave."""

import hashlib
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Mirror(ThreadingHTTPServer):
    def __init__(self, certificate=None):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http{'s' if certificate else ''}://127.0.0.1:{self.server_port}"
        self.files = {}
        self.log = []  # the name, status and first byte of each answer
        self.cuts = {}  # for a name: the byte at which every transfer of it ends
        self.portion = None  # the most bytes that any transfer gives
        self.ranges = self.etags = True
        self.stalled = threading.Event()
        self.stall = False  # whether a cut transfer stays open until the client goes
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            certificate.configure_cert(context)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def publish(self, name, body):
        """A zip, with its checksum."""
        self.files[name] = body
        self.files[f"{name}.md5"] = f"MD5 ({name}) = {hashlib.md5(body).hexdigest()}\n".encode()

    def sent(self):
        """The files of which any part has been sent since the last call."""
        names = [name for name, status, _ in self.log if status < 300 and ".md5" not in name]
        self.log.clear()
        return names


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, name = self.server, self.path[1:]
        body = server.files.get(name, b"")
        etag = f'"{hashlib.md5(body).hexdigest()}"'
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if server.ranges else 0
        if name not in server.files:
            status = 404
        elif self.headers["If-None-Match"] == etag:
            status = 304
        else:
            status = 200 if not start else 206 if start < len(body) else 416
        server.log.append((name, status, start))
        self.send_response(status)
        if server.etags:
            self.send_header("ETag", etag)
        if status == 206:
            self.send_header("Content-Range", f"bytes {start}-{len(body) - 1}/{len(body)}")
        self.send_header("Content-Length", str(len(body) - start if status < 300 else 0))
        self.end_headers()
        if status < 300:
            self.wfile.write(body[start : server.cuts.get(name)][: server.portion])
        if server.stall and name in server.cuts:
            server.stalled.set()
            self.rfile.read()

    def log_message(self, *_):
        pass
