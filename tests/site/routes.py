from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret

from tests.routes import ANYONE, SIGNED_IN, Route, form


def routes(cast):
    for role in SIGNED_IN:
        TOTP.activate(getattr(cast, role), generate_totp_secret())
        RecoveryCodes.activate(getattr(cast, role))
    only_if_signed_out = dict.fromkeys(SIGNED_IN, 302) | {"anonymous": 200}
    only_if_signed_in = dict.fromkeys(SIGNED_IN, 200) | {"anonymous": 302}
    asks_for_the_password_first = {"got": 302, "posted": 302}
    return [
        Route("healthz", get=ANYONE),
        form("account_login", [], ANYONE, got=only_if_signed_out, posted=only_if_signed_out),
        form("account_logout", [], ANYONE, got=only_if_signed_in, posted=302),
        Route("account_inactive", get=ANYONE),
        form("account_change_password", [], SIGNED_IN),
        form("account_reauthenticate", [], SIGNED_IN),
        form("mfa_authenticate", [], ANYONE, got=302, posted=302),  # no sign-in is under way
        form("mfa_reauthenticate", [], SIGNED_IN),
        Route("mfa_index", get=SIGNED_IN),
        form("mfa_activate_totp", [], SIGNED_IN, **asks_for_the_password_first),
        form("mfa_deactivate_totp", [], SIGNED_IN, **asks_for_the_password_first),
        Route("mfa_view_recovery_codes", get=SIGNED_IN, **asks_for_the_password_first),
        form("mfa_generate_recovery_codes", [], SIGNED_IN, **asks_for_the_password_first),
    ]
