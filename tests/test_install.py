"""Installed outside the checkout, `sitecite` does the main job."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import httpx
import pytest

from core.settings import PROJECT_ROOT
from tests.servers.dashboard import free_port, running


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder]
    subprocess.run(build, cwd=PROJECT_ROOT, check=True, capture_output=True)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def command(wheel, tmp_path_factory):
    """The script of a new environment, which borrows this one's dependencies."""
    folder = tmp_path_factory.mktemp("environment")
    venv.create(folder)
    paths = sysconfig.get_paths("venv", vars={"base": folder, "platbase": folder})
    install = [
        sys.executable,
        "-m",
        "pip",
        "--python",
        folder,
        "install",
        "--no-index",
        "--no-deps",
    ]
    subprocess.run([*install, wheel], check=True, capture_output=True)
    Path(paths["purelib"], "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return Path(paths["scripts"], "sitecite")


def test_the_wheel_has_one_top_level_name(wheel):
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0] for name in names if ".dist-info" not in name} == {"sitecite"}
    assert "sitecite/.streamlit/config.toml" in names


def test_it_answers(command, tmp_path):
    ask = [command, "ask", "--domain", "zoning", "--json", "Parking for a 3000 sq ft cafe in LB2?"]
    environment = os.environ | {"SITECITE_HOME": str(tmp_path)}
    out = subprocess.run(ask, cwd=tmp_path, env=environment, check=True, capture_output=True).stdout
    assert json.loads(out)["result"]["max_spaces"] == 10


def test_it_serves_the_map(command, tmp_path):
    port = free_port()
    serve = [command, "serve", "--port", str(port)]
    with running(serve, port, {"SITECITE_HOME": str(tmp_path)}, cwd=tmp_path) as url:
        view = {"bbox": "-88,43,-87.8,43.1", "zoom": 18}
        parcels = httpx.get(f"{url}/map/zoning/parcels.geojson", params=view, timeout=60)
        assert "500 n water st" in parcels.text.lower()
        assert httpx.get(f"{url}/map/assets/map.js").is_success
