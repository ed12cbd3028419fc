import mimetypes

from kinito.web.app import create_app
from support.bench import Bench


def test_scripts_are_served_as_scripts_whatever_the_registry_says(tmp_path):
    mimetypes.add_type("text/plain", ".js")
    with Bench(tmp_path) as bench:
        assert create_app(bench).test_client().get("/static/js/main.js").mimetype == "text/javascript"
