from tests.routes import SIGNED_IN, Route


def routes(cast):
    return [Route("portal:home", get=SIGNED_IN)]
