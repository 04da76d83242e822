from tests.routes import ANYONE, SIGNED_IN, Route, form


def routes(cast):
    return [
        Route("healthz", get=ANYONE),
        form("account_login", [], ANYONE),
        form("account_logout", [], ANYONE),
        Route("account_inactive", get=ANYONE),
        form("account_change_password", [], SIGNED_IN),
    ]
