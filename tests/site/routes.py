from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret

from tests.routes import ANYONE, SIGNED_IN, Route, form


def routes(cast):
    for role in SIGNED_IN:
        TOTP.activate(getattr(cast, role), generate_totp_secret())
        RecoveryCodes.activate(getattr(cast, role))
    return [
        Route("healthz", get=ANYONE),
        form("account_login", [], ANYONE),
        form("account_logout", [], ANYONE),
        Route("account_inactive", get=ANYONE),
        form("account_change_password", [], SIGNED_IN),
        form("account_reauthenticate", [], SIGNED_IN),
        form("mfa_authenticate", [], ANYONE),  # with no sign-in under way, it only leads to the sign-in page
        form("mfa_reauthenticate", [], SIGNED_IN),
        Route("mfa_index", get=SIGNED_IN),
        form("mfa_activate_totp", [], SIGNED_IN),
        form("mfa_deactivate_totp", [], SIGNED_IN),
        Route("mfa_view_recovery_codes", get=SIGNED_IN),
        form("mfa_generate_recovery_codes", [], SIGNED_IN),
    ]
