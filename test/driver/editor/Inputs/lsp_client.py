#!/usr/bin/env python3
"""Edits files in warptidy-clangd over LSP, and prints what an editor would show.

    lsp_client.py [SERVER_OPTION...] -- STEP...

    open FILE        open it
    replace OLD NEW  edit the open file
    fix              apply the first quick fix of the first finding that has one
    save             write the open file to disk
    links            follow the link of each diagnostic, and print the title of a local page
    hover WORD       ask about the first such word
    retype           type each line of the file again, word by word
    time N           make N edits and print the median time of one
"""

import json
import os
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, Iterator
from urllib.parse import unquote, urlsplit

Json = dict[str, Any]

CAPABILITIES = {"textDocument": {
    "publishDiagnostics": {"relatedInformation": True},
    "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
}}


class Server:
    def __init__(self, options: list[str]) -> None:
        self.process = subprocess.Popen(
            ["warptidy-clangd", "--log=error", "--background-index=false", "--pch-storage=memory", *options],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self.process.stdin and self.process.stdout
        self.input, self.output = self.process.stdin, self.process.stdout
        self.requests = 0
        self.request("initialize", {"rootUri": Path.cwd().as_uri(), "capabilities": CAPABILITIES})
        self.send("initialized", {})

    def send(self, method: str, params: Json | None, **fields: int) -> None:
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **fields}).encode()
        self.input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.input.flush()

    def messages(self) -> Iterator[Json]:
        while header := self.output.readline():
            self.output.readline()
            yield json.loads(self.output.read(int(header.split(b":")[1])))
        sys.exit(f"the server ended with status {self.process.wait()}")

    def request(self, method: str, params: Json | None) -> Any:
        self.requests += 1
        self.send(method, params, id=self.requests)
        return next(each for each in self.messages() if each.get("id") == self.requests)["result"]

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().split()
        return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")

    def stop(self) -> int:
        self.request("shutdown", None)
        self.send("exit", None)
        return self.process.wait()


def place(uri: str, span: Json) -> str:
    return f"{uri.rsplit('/', 1)[1]}:{span['start']['line'] + 1}:{span['start']['character'] + 1}"


class Document:
    def __init__(self, server: Server, path: Path) -> None:
        self.server, self.path, self.version = server, path, 0
        self.uri = path.absolute().as_uri()
        self.text = path.read_text() if path.exists() else ""
        server.send("textDocument/didOpen",
                    {"textDocument": {"uri": self.uri, "languageId": "cuda", "version": 0, "text": self.text}})
        self.diagnostics = self.await_diagnostics()

    def await_diagnostics(self) -> list[Json]:
        published = (each["params"] for each in self.server.messages()
                     if each.get("method") == "textDocument/publishDiagnostics")
        found = next(each for each in published if (each["uri"], each.get("version")) == (self.uri, self.version))
        return sorted(found["diagnostics"], key=lambda each: int(each["range"]["start"]["line"]))

    def change(self, text: str) -> None:
        self.text, self.version = text, self.version + 1
        self.server.send("textDocument/didChange", {"textDocument": {"uri": self.uri, "version": self.version},
                                                    "contentChanges": [{"text": text}]})
        self.diagnostics = self.await_diagnostics()

    def findings(self) -> list[Json]:
        return [each for each in self.diagnostics if str(each.get("code")).startswith("cuda-")]

    def fixes(self, diagnostic: Json) -> list[Json]:
        actions = self.server.request("textDocument/codeAction", {
            "textDocument": {"uri": self.uri}, "range": diagnostic["range"],
            "context": {"diagnostics": [diagnostic], "only": ["quickfix"]}})
        return [each for each in actions if "edit" in each]

    def show(self) -> None:
        for each in self.diagnostics:
            level = ["error", "warning", "information", "hint"][each["severity"] - 1]
            print(f"{place(self.uri, each['range'])}: {level}: {each['message']} [{each.get('code')}]")
            for related in each.get("relatedInformation", []):
                print(f"  related: {place(related['location']['uri'], related['location']['range'])}: "
                      f"{related['message']}")
            for fix in self.fixes(each):
                print(f"  fix: {fix['title']}")
        print(f"{len(self.diagnostics)} shown")

    def links(self) -> None:
        for each in self.diagnostics:
            target = each.get("codeDescription", {}).get("href", "no link")
            if (parts := urlsplit(target)).scheme == "file":
                target += ": " + Path(unquote(parts.path)).read_text().splitlines()[0]
            print(f"{each['code']}: {target}")

    def offset(self, position: Json) -> int:
        return sum(map(len, self.text.splitlines(keepends=True)[:position["line"]])) + int(position["character"])

    def apply_fix(self) -> None:
        fix = next(fix for each in self.findings() for fix in self.fixes(each))
        edits = [(self.offset(edit["range"]["start"]), index, self.offset(edit["range"]["end"]), edit["newText"])
                 for index, edit in enumerate(fix["edit"]["changes"][self.uri])]
        text = self.text
        for start, _, end, new in sorted(edits, reverse=True):
            text = text[:start] + new + text[end:]
        self.change(text)

    def hover(self, word: str) -> None:
        lines = self.text[:self.text.index(word)].split("\n")
        print(self.server.request("textDocument/hover", {
            "textDocument": {"uri": self.uri},
            "position": {"line": len(lines) - 1, "character": len(lines[-1])}})["contents"]["value"])

    def retype(self) -> None:
        """Prints the findings that are shown while a line is incomplete and does not compile."""
        whole, edits = self.text, 0
        for line in re.finditer(r"^ +[^/\s].*", whole, re.MULTILINE):
            for word in re.finditer(r"\S+", line.group()):
                typed = line.group()[:word.end() - 1]
                self.change(whole[:line.start()] + typed + whole[line.end():])
                edits += 1
                if any(each["severity"] == 1 for each in self.diagnostics):
                    for each in self.findings():
                        print(f"at '{typed.strip()}': {place(self.uri, each['range'])}: {each['code']}")
        self.change(whole)
        print(f"{edits} edits")

    def time(self, count: int) -> None:
        walls, cpu_before = [], -1.0
        # The server first indexes the standard library.
        while cpu_before != (cpu_before := self.server.cpu_seconds()):
            time.sleep(1)
        for _ in range(count):
            start = time.perf_counter()
            self.change(self.text + ";\n")
            walls.append(time.perf_counter() - start)
        cpu = (self.server.cpu_seconds() - cpu_before) / count
        print(f"an edit: {statistics.median(walls):.3f} s wall (median), {cpu:.3f} s CPU (mean)")


def main() -> int:
    split = sys.argv.index("--")
    server, words = Server(sys.argv[1:split]), iter(sys.argv[split + 1:])
    for step in words:
        print(f"== {step}", flush=True)
        match step:
            case "open":
                document = Document(server, Path(next(words)))
            case "replace":
                old = next(words)
                assert old in document.text, old
                document.change(document.text.replace(old, next(words).replace("\\n", "\n"), 1))
            case "fix":
                document.apply_fix()
            case "save":
                document.path.write_text(document.text)
            case "links":
                document.links()
            case "hover":
                document.hover(next(words))
            case "retype":
                document.retype()
            case "time":
                document.time(int(next(words)))
            case _:
                sys.exit(f"unknown step '{step}'")
        if step in ("open", "replace", "fix"):
            document.show()
    return server.stop()


if __name__ == "__main__":
    sys.exit(main())
