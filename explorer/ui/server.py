"""What Streamlit's web server is given. Each part looks up the newest code when it is called."""

from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from explorer.ui.hosting.reloading import newest


def run() -> None:
    newest("explorer.ui.shell").run()


async def _frame(request: Request) -> Response:
    return await newest("explorer.ui.frames").answer(request)


def _uploads_and_scripts(app: ASGIApp) -> ASGIApp:
    async def handle(scope: Scope, receive: Receive, send: Send) -> None:
        method, path = scope.get("method"), scope.get("path", "")
        if method == "PUT" and "/_stcore/upload_file/" in path:
            await newest("explorer.ui.hosting.uploads").admit(app, scope, receive, send)
        elif method == "GET" and "/component/explorer." in path:
            await newest("explorer.ui.hosting.scripts").serve(app, scope, receive, send)
        else:
            await app(scope, receive, send)

    return handle


ROUTES = [Route("/{below:path}api/frame", _frame)]  # a host may serve the app below a path
MIDDLEWARE = [Middleware(_uploads_and_scripts)]
