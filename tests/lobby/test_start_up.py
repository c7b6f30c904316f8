import subprocess
import sys


def test_the_lobby_is_imported_without_the_hubs_http_client_or_mlx():
    script = "import sys, wolfdesk.lobby; print(*sys.modules)"
    modules = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert "wolfdesk.inference.models.hub" in modules.split()
    assert not {"huggingface_hub.errors", "huggingface_hub.utils", "mlx"} & set(modules.split())
