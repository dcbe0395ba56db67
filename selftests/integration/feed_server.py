# SPDX-License-Identifier: GPL-2.0
"""Usage: feed_server.py DIR CERTIFICATE KEY

Serves HTTP on port 8000 and HTTPS on port 8443 of the loopback. The answer to
/NAME is the file DIR/NAME, status line and all, or 304 if the request repeats
one of that file's validators. Requests go to DIR/requests, a line each.
Port 8000 is also a proxy, whose tunnels all end in this server.
"""
import os
import socketserver
import ssl
import sys
import threading

VALIDATORS = {b"If-None-Match": b"ETag", b"If-Modified-Since": b"Last-Modified"}


class Handler(socketserver.StreamRequestHandler):
    def handle(self):
        lines = list(iter(lambda: self.rfile.readline().strip(), b""))
        if not lines:
            return
        with open("requests", "ab") as log:
            log.write(b" | ".join(lines) + b"\n")
        if lines[0].startswith(b"CONNECT "):
            self.wfile.write(b'HTTP/1.1 200 Tunnel\r\nETag: "proxy"\r\n\r\n')
            with context.wrap_socket(self.request, server_side=True) as tunnel:
                Handler(tunnel, self.client_address, self.server)
            return
        with open(os.path.basename(lines[0].split()[1].split(b"?")[0]), "rb") as file:
            answer = file.read()
        for line in lines:
            name, _, value = line.partition(b": ")
            if name in VALIDATORS and VALIDATORS[name] + b": " + value + b"\r" in answer:
                answer = b"HTTP/1.1 304 Not Modified\r\n\r\n"
        self.wfile.write(answer)


os.chdir(sys.argv[1])
socketserver.TCPServer.allow_reuse_address = True
plain = socketserver.TCPServer(("127.0.0.1", 8000), Handler)
secure = socketserver.TCPServer(("127.0.0.1", 8443), Handler)
context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain(sys.argv[2], sys.argv[3])
secure.socket = context.wrap_socket(secure.socket, server_side=True)
threading.Thread(target=secure.serve_forever, daemon=True).start()
open("requests", "w").close()
plain.serve_forever()
