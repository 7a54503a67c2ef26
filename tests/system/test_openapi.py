import subprocess
import sys

from tests.support import Server

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance,ignored_auth"


def test_the_api_keeps_to_its_description(tmp_path):
    with Server(tmp_path / "home", requests_per_minute=10**6) as server:
        command = [
            *(sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/api/v1/openapi.json"),
            *("--url", server.url, "--header", f"Authorization: Bearer {server.token('admin')}"),
            *("--checks", CHECKS, "--seed", "1", "--max-examples", "30", "--generation-database", "none"),
            *("--exclude-name", "DELETE /api/v1/me"),  # it would revoke the token
        ]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Traceback" not in server.log.read_text()
