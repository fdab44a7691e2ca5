"""As much of the Hub's HTTP interface as pushing and loading need, in memory. It has no LFS or Xet."""

import base64
import hashlib
import json
import os
import re
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

USER = "tester"
TOKEN = "hf_loopback"
_REPO = r"([^/]+/[^/]+)"


@dataclass
class Repo:
    private: bool
    files: dict[str, bytes] = field(default_factory=dict)
    commits: int = 0
    is_writable: bool = True

    @property
    def sha(self):
        return f"{self.commits:040x}"


class LoopbackHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos = {}

    def environment(self, home):
        """For a subprocess that knows no other Hub, token or cache."""
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not re.match(r"HF_|HUGGING|TRANSFORMERS_|.*_PROXY$", name.upper())
        }
        return inherited | {
            "HF_ENDPOINT": self.url,
            "HF_HOME": str(home),
            "HF_TOKEN": TOKEN,
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_HUB_DISABLE_XET": "1",
        }


@contextmanager
def running_hub():
    with LoopbackHub() as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        try:
            yield hub
        finally:
            hub.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def route(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = unquote(urlsplit(self.path).path)
        if path == "/api/repos/create":
            return self.create()
        if path == "/api/validate-yaml":
            return self.reply({})
        routes = {
            rf"/api/models/{_REPO}/preupload/main": self.preupload,
            rf"/api/models/{_REPO}/commit/main": self.commit,
            rf"/api/models/{_REPO}/auth-check/write": self.check_writable,
            rf"/api/models/{_REPO}/settings": self.change_settings,
            rf"/api/models/{_REPO}(?:/revision/\w+)?": self.describe,
            rf"/api/models/{_REPO}/tree/\w+/?(.*)": self.list_folder,
            rf"/{_REPO}/resolve/\w+/(.+)": self.download,
        }
        for pattern, action in routes.items():
            if (match := re.fullmatch(pattern, path)) and match[1] in self.server.repos:
                return action(self.server.repos[match[1]], *match.groups())
        return self.refuse(404, "RepoNotFound")

    do_GET = do_HEAD = do_POST = do_PUT = route

    def create(self):
        request = json.loads(self.body)
        name = f"{request.get('organization') or USER}/{request['name']}"
        status = 409 if name in self.server.repos else 200
        self.server.repos.setdefault(name, Repo(_asks_for_private(request)))
        self.reply({"url": f"{self.server.url}/{name}"}, status)

    def check_writable(self, repo, name):
        self.reply({}, 200 if repo.is_writable else 403)

    def change_settings(self, repo, name):
        repo.private = _asks_for_private(json.loads(self.body))
        self.reply({})

    def preupload(self, repo, name):
        paths = [file["path"] for file in json.loads(self.body)["files"]]
        self.reply({"files": [{"path": p, "uploadMode": "regular", "shouldIgnore": False} for p in paths]})

    def commit(self, repo, name):
        for line in map(json.loads, self.body.splitlines()):
            if line["key"] == "file":
                repo.files[line["value"]["path"]] = base64.b64decode(line["value"]["content"])
        repo.commits += 1
        self.reply({"commitUrl": f"{self.server.url}/{name}/commit/{repo.sha}", "commitOid": repo.sha})

    def describe(self, repo, name):
        siblings = [{"rfilename": path} for path in repo.files]
        self.reply({"id": name, "sha": repo.sha, "private": repo.private, "siblings": siblings})

    def list_folder(self, repo, name, folder):
        if folder:
            return self.refuse(404, "EntryNotFound")
        self.reply(
            [
                {"type": "file", "path": path, "size": len(content), "oid": _digest(content)}
                for path, content in repo.files.items()
            ]
        )

    def download(self, repo, name, path):
        if path not in repo.files:
            return self.refuse(404, "EntryNotFound")
        content = repo.files[path]
        self.send(content, 200, {"ETag": f'"{_digest(content)}"', "X-Repo-Commit": repo.sha})

    def reply(self, value, status=200):
        self.send(json.dumps(value).encode(), status, {"Content-Type": "application/json"})

    def refuse(self, status, code):
        self.send(b"", status, {"X-Error-Code": code})

    def send(self, content, status, headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": str(len(content))}).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def log_message(self, *arguments):
        """Keeps requests out of the test output."""


def _asks_for_private(request):
    return bool(request.get("private")) or request.get("visibility") == "private"


def _digest(content):
    return hashlib.sha1(content).hexdigest()
