from audits.portal.tokens import issue_token
from tests.routes import ADMINS, SIGNED_IN, Route, form


def routes(cast):
    issue_token(cast.member, "ledger")
    return [
        Route("portal:home", get=SIGNED_IN),
        Route("portal:add_example", post=ADMINS),
        Route("portal:remove_example", post=ADMINS),
        form("portal:tokens", [], SIGNED_IN),
        Route("portal:revoke_token", [cast.member.tokens.get().pk], post=frozenset({"member"})),
    ]
