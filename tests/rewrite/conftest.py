from tests.views.conftest import linked  # noqa: F401
