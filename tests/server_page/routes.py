from tests.routes import ADMINS, SIGNED_IN, Route, form


def routes(cast):
    return [
        Route("server_page:phone", get=SIGNED_IN),
        Route("server_page:index", get=ADMINS),
        form("server_page:change", ["mail"], ADMINS),
        Route("server_page:test", ["mail"], post=ADMINS),
    ]
