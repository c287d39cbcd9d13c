"""How Slack serves files: behind redirects, and with a sign-in page where other services would refuse."""

from aiohttp import web

SIGN_IN = "<!DOCTYPE html><title>Slack</title><p>Sign in to your workspace to see this file.</p>"


class Downloads:
    def __init__(self, slack):
        self._slack = slack
        self.grid = False
        """On Enterprise Grid every download goes on to a second host, which wants the token again."""
        self.onward = None
        """An address to redirect to in place of that host's."""

    def routes(self, token):
        self._token = token
        return [
            web.get("/files/{file}", self._private),
            web.get("/files/{file}/download", self._download),
            web.get("/files-origin/{file}", self._origin),
        ]

    async def _private(self, request):
        file = self._slack.workspace.files.get(request.match_info["file"])
        return self._serve(request, redirect=self.grid or bool(file and file.mimetype == "application/pdf"))

    async def _download(self, request):
        return self._serve(request, redirect=self.grid)

    async def _origin(self, request):
        return self._serve(request, redirect=False)

    def _serve(self, request, redirect):
        slack, file = self._slack, self._slack.workspace.files.get(request.match_info["file"])
        has_token = request.headers.get("Authorization") == f"Bearer {self._token}" and not slack.token_error
        if not has_token or "files:read" not in slack.scopes:
            return web.Response(text=SIGN_IN, content_type="text/html")
        if file is None or file.data is None:
            return web.Response(status=404)
        if redirect:
            return web.Response(status=302, headers={"Location": self.onward or f"/files-origin/{file.id}"})
        is_canvas = file.mimetype == "application/vnd.slack-docs"
        return web.Response(body=file.data, content_type="text/html" if is_canvas else file.mimetype)
