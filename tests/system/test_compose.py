"""The Compose file's own commands, each service on a test host of its own: a network namespace and a home folder."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
import yaml

from readworthy_server.settings import Settings
from readworthy_server.simulation import simulate
from readworthy_server.store.database import Store
from tests.pages import page
from tests.support import needs_root, program, wait_for

ROOT = Path(__file__).parents[2]
CALL = """
import sys, httpx
method, path, token = sys.argv[1:]
client = httpx.Client(base_url="http://127.0.0.1:8377/api/v1", headers={"Authorization": "Bearer " + token})
reply = client.request(method, path, content=sys.stdin.read())
print(reply.raise_for_status().text)
"""


@pytest.fixture(scope="module")
def services():
    plugin = shutil.which("docker") and subprocess.run(
        ["docker", "compose", "version"], capture_output=True, check=False
    )
    compose = (
        ["docker", "compose"] if plugin and plugin.returncode == 0 else [program("docker-compose", "docker-compose")]
    )
    command = [*compose, "-f", ROOT / "docker/compose.yaml", "config"]
    refused = subprocess.run(command, env=os.environ | {"REDIS_PASSWORD": ""}, capture_output=True, check=False)
    assert b"REDIS_PASSWORD" in refused.stderr
    return yaml.safe_load(subprocess.check_output(command, env=os.environ | {"REDIS_PASSWORD": "only-for-tests"}))[
        "services"
    ]


def ip(words):
    subprocess.run(["ip", *words.split()], check=True)


class Host:
    """A namespace on a bridge that has no route to anywhere else."""

    def __init__(self, cleanup, bridge, number, service, home):
        self.cleanup, self.service, self.home = cleanup, service, home
        self.name, self.address = f"{bridge}-{number}", f"192.0.2.{number}"
        ip(f"netns add {self.name}")
        cleanup.callback(ip, f"netns delete {self.name}")
        ip(f"-n {bridge} link add port{number} up master switch type veth peer name eth0 netns {self.name}")
        for step in ("link set lo up", "link set eth0 up", f"address add {self.address}/24 dev eth0"):
            ip(f"-n {self.name} {step}")
        home.mkdir(exist_ok=True)
        given = {name: value.replace("@redis:", "@192.0.2.1:") for name, value in service["environment"].items()}
        path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
        self.options = {"env": given | {"PATH": path, "READWORTHY_HOME": str(home)}, "cwd": home}

    def start(self):
        self.process = subprocess.Popen(["ip", "netns", "exec", self.name, *self.service["command"]], **self.options)
        self.cleanup.callback(self.stop)

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def run(self, *command, text=""):
        command = ["ip", "netns", "exec", self.name, *command]
        return subprocess.run(command, input=text, capture_output=True, text=True, check=False, **self.options)

    def healthy(self):
        return self.run(*self.service["healthcheck"]["test"][1:]).returncode == 0


@pytest.fixture
def hosts(services, tmp_path):
    program("ip", "iproute2")
    program("redis-server", "redis-server")
    bridge = f"readworthy{os.getpid()}"
    homes = {"redis": "redis", "api": "data", "trainer": "data", "scorer-1": "one", "scorer-2": "two"}
    with ExitStack() as cleanup:
        ip(f"netns add {bridge}")
        cleanup.callback(ip, f"netns delete {bridge}")
        ip(f"-n {bridge} link add switch up type bridge")
        yield {
            name: Host(cleanup, bridge, number, services[name.split("-")[0]], tmp_path / home)
            for number, (name, home) in enumerate(homes.items(), 1)
        }


def test_only_the_api_is_published_and_scorers_get_nothing_but_the_broker(services):
    assert [name for name, service in services.items() if "ports" in service] == ["api"]
    assert "127.0.0.1" in str(services["api"]["ports"])
    assert list(services["scorer"]["environment"]) == ["READWORTHY_BROKER_URL"]
    assert "volumes" not in services["scorer"]


def test_the_image_runs_the_apis_command_without_root(services):
    recipe = (ROOT / "docker/Dockerfile").read_text()
    assert json.loads(re.search("^CMD (.*)", recipe, re.MULTILINE)[1]) == services["api"]["command"]
    assert "\nUSER readworthy\n" in recipe


@needs_root("for network namespaces")
def test_scorers_on_other_hosts_fetch_a_retrained_model_and_never_have_a_database(hosts):
    api, scorers = hosts["api"], [hosts["scorer-1"], hosts["scorer-2"]]
    with Store(Settings(home=api.home)) as store:
        site = simulate(store).site
    assert not scorers[0].healthy()
    for host in hosts.values():
        host.start()
    for name, host in hosts.items():
        wait_for(host.healthy, what=name)
    assert "NOAUTH" in scorers[0].run("redis-cli", "-h", hosts["redis"].address, "ping").stdout
    token = api.run("readworthy", "token", "--role", "admin").stdout.strip()

    def call(method, path, body=None):
        done = api.run("python", "-c", CALL, method, path, token, text=json.dumps(body))
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    def scored(name):
        return wait_for(lambda: (reply := call("POST", "/threads", page(name, site=site)))["scores"] and reply)

    assert scored("before")["model"] == "starter"
    job = call("POST", "/admin/retrain")["id"]
    wait_for(lambda: call("GET", f"/admin/jobs/{job}")["state"] == "done", what="retraining")

    for working, resting in (scorers, scorers[::-1]):
        [asleep] = psutil.Process(resting.process.pid).children()
        asleep.suspend()
        reply = scored(working.name)
        asleep.resume()
        assert reply["scores"][0]["rating"] is not None
        file = f"models/{reply['model']}.model"
        assert (working.home / file).read_bytes() == (api.home / file).read_bytes()
        assert {path.name for path in working.home.iterdir()} == {"models", "scorer.pulse"}
