"""A visitor with no browser: it speaks Streamlit's WebSocket protocol, so thirty cost little."""

import asyncio
import json
from urllib.parse import urlencode, urlsplit

import requests
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

MOST_SECONDS = 600


class Visitor:
    """`elements` holds what the last run drew, as pairs of a kind and its message."""

    def __init__(self, url: str) -> None:
        self.url, self.query, self.page, self.session_id = url, "", "", ""
        self.elements: list[tuple] = []

    async def __aenter__(self) -> "Visitor":
        address = self.url.replace("http", "ws") + "/_stcore/stream"
        self.socket = await connect(
            address, subprotocols=["streamlit"], max_size=None, open_timeout=120, ping_interval=None
        )
        return self

    async def __aexit__(self, *_) -> None:
        await self.socket.close()

    async def open(self, query: str = "", page: str = "") -> None:
        """Go to an address, as the Back button does."""
        self.query, self.page = query, page
        await self._rerun(is_history_navigation=True)

    async def click(self, key: str) -> None:
        """Press one of the buttons that our script draws."""
        (line,) = (each for each in self.shown("bidi_component") if each.component_name == "line")
        events = [{"number": self.line["heard"] + 1, "key": key}]
        await self._rerun(WidgetState(id=line.id, json_value=json.dumps({"events": events})))

    async def reach_for(self, slider: str, stops: list[int]) -> None:
        """Ask for frames, as a browser does when the pointer comes to a slider."""
        line, address = self.line, urlsplit(self.url)
        asked = {"token": line["token"], "basis": line["bases"][slider], "has": line["digest"]}
        reader, writer = await asyncio.open_connection(address.hostname, address.port)
        for stop in stops:
            query = urlencode(asked | {"slider": slider, "stop": stop})
            writer.write(
                f"GET /api/frame?{query} HTTP/1.1\r\nHost: {address.netloc}\r\n\r\n".encode()
            )
            head = (await reader.readuntil(b"\r\n\r\n")).decode()
            assert head.startswith("HTTP/1.1 200"), head
            await reader.readexactly(int(head.split("content-length:")[1].split()[0]))
        writer.close()

    async def upload(self, data: bytes, name: str = "table.csv", which: int = 0) -> None:
        uploader = self.shown("file_uploader")[which]
        if len(data) > uploader.max_upload_size_mb * 2**20:
            self.elements = [("alert", Alert(body="The uploader takes no file of this size."))]
            return
        request = BackMsg()
        request.file_urls_request.session_id = self.session_id
        request.file_urls_request.file_names.append(name)
        await self.socket.send(request.SerializeToString())
        (urls,) = (await self._until("file_urls_response")).file_urls
        await asyncio.to_thread(self._put, urls.upload_url, name, data)
        state = WidgetState(id=uploader.id)
        files = state.file_uploader_state_value.uploaded_file_info
        files.add(name=name, size=len(data), file_id=urls.file_id, file_urls=urls)
        await self._rerun(state)

    def shown(self, kind: str) -> list:
        return [element for its_kind, element in self.elements if its_kind == kind]

    @property
    def line(self) -> dict:
        """What our script was last sent."""
        sent = [e.json for e in self.shown("bidi_component") if e.component_name == "line"]
        return json.loads(sent[0]) if sent else {"frame": ""}

    @property
    def has_tree(self) -> bool:
        return '"kind":"tree"' in self.line["frame"]

    @property
    def messages(self) -> str:
        """Warnings and refusals."""
        return " ".join(each.body for each in self.shown("alert")).replace("\\", "")

    def _put(self, path: str, name: str, data: bytes) -> None:
        with requests.Session() as http:
            http.trust_env = False  # no proxy
            token = http.get(f"{self.url}/_stcore/health").cookies["_streamlit_xsrf"]
            files, headers = {"file": (name, data)}, {"X-Xsrftoken": token}
            reply = http.put(self.url + path, files=files, headers=headers, timeout=MOST_SECONDS)
            reply.raise_for_status()

    async def _rerun(self, *changes: WidgetState, is_history_navigation: bool = False) -> None:
        request = BackMsg()
        request.rerun_script.query_string, request.rerun_script.page_name = self.query, self.page
        request.rerun_script.is_history_navigation = is_history_navigation
        request.rerun_script.widget_states.widgets.extend(changes)
        await self.socket.send(request.SerializeToString())
        while await self._until("script_finished") != ForwardMsg.FINISHED_SUCCESSFULLY:
            pass
        assert "went wrong" not in self.messages and not self.shown("exception")

    async def _until(self, wanted: str):
        async with asyncio.timeout(MOST_SECONDS):
            while True:
                message = ForwardMsg.FromString(await self.socket.recv())
                kind, element = message.WhichOneof("type"), message.delta.new_element
                if kind == wanted:
                    return getattr(message, kind)
                if kind == "new_session":
                    self.session_id, self.elements = message.new_session.initialize.session_id, []
                elif kind == "page_info_changed":
                    self.query = message.page_info_changed.query_string
                elif name := element.WhichOneof("type"):
                    self.elements.append((name, getattr(element, name)))
