"""Checks that the Xcode project's files are consistent with each other and with the Rust library."""

import json
import plistlib
import re
import struct
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from xml.parsers.expat import ExpatError

import yaml

IOS = Path(__file__).resolve().parent
ROOT = IOS.parent
ASSETS = IOS / "Assets.xcassets"
PARSERS: dict[str, Callable[[bytes], Any]] = {
    ".json": json.loads,
    ".plist": plistlib.loads,
    ".xcprivacy": plistlib.loads,
    ".yml": yaml.safe_load,
}


def parse_file(path: Path) -> Any:
    try:
        return PARSERS[path.suffix](path.read_bytes())
    except (OSError, ValueError, ExpatError, yaml.YAMLError) as error:
        sys.exit(f"{path.relative_to(ROOT)}: {error}")


def run_cargo(*arguments: str) -> str:
    command = ["cargo", "--locked", *arguments]
    return subprocess.check_output(command, cwd=ROOT, text=True)


def read_objective_c_sources() -> str:
    return "".join(path.read_text() for path in IOS.glob("Sources/*.m"))


def check_project_spec(target: Any) -> Iterator[str]:
    paths = [source["path"] for source in target["sources"]]
    for path in [*paths, target["settings"]["base"]["INFOPLIST_FILE"]]:
        if not (IOS / path).exists():
            yield f"ios/project.yml: source path {path} does not exist"
    script = (ROOT / "scripts/build-ios").read_text()
    for name in sorted(set(re.findall(r"\$\{(\w+)\}", json.dumps(target)))):
        if f"export {name}=" not in script:
            yield f"ios/project.yml: scripts/build-ios does not export {name}"


def check_info_plist(info: Any) -> Iterator[str]:
    # iOS terminates an app that accesses the camera or motion data without a usage description.
    for key in ["NSCameraUsageDescription", "NSMotionUsageDescription"]:
        if not info.get(key):
            yield f"ios/Info.plist: {key} is missing"
    if "NSLocalNetworkUsageDescription" in info:
        yield "ios/Info.plist: NSLocalNetworkUsageDescription is allowed only in the designer build"
    orientations = sorted(info.get("UISupportedInterfaceOrientations", []))
    if orientations != [f"UIInterfaceOrientationLandscape{side}" for side in ["Left", "Right"]]:
        yield f"ios/Info.plist: orientations are {orientations}; expected LandscapeLeft and LandscapeRight"
    if not info.get("UIRequiresFullScreen"):
        yield "ios/Info.plist: UIRequiresFullScreen must be true to lock an iPad to landscape"
    colour = info.get("UILaunchScreen", {}).get("UIColorName")
    if not (ASSETS / f"{colour}.colorset").is_dir():
        yield f"ios/Info.plist: the launch screen's colour, {colour}, is not an asset"
    roles = info.get("UIApplicationSceneManifest", {}).get("UISceneConfigurations", {})
    for scene in roles.get("UIWindowSceneSessionRoleApplication") or [{}]:
        delegate = scene.get("UISceneDelegateClassName")
        if f"@implementation {delegate}\n" not in read_objective_c_sources():
            yield f"ios/Info.plist: the scene's delegate, {delegate}, is not in ios/Sources"


def check_privacy_manifest(privacy: Any) -> Iterator[str]:
    if privacy.get("NSPrivacyTracking") or privacy.get("NSPrivacyCollectedDataTypes"):
        yield "ios/PrivacyInfo.xcprivacy: NSPrivacyTracking must be false and NSPrivacyCollectedDataTypes empty"


def check_assets() -> Iterator[str]:
    for directory in [ASSETS, *ASSETS.glob("*set")]:
        for image in parse_file(directory / "Contents.json").get("images", []):
            path = directory / image["filename"]
            if not path.is_file():
                yield f"{path.relative_to(ROOT)}: listed in Contents.json but does not exist"
            elif directory.suffix == ".appiconset" and not is_valid_icon(path.read_bytes()):
                yield f"{path.relative_to(ROOT)}: expected a 1024x1024 RGB PNG without alpha"


def is_valid_icon(png: bytes) -> bool:
    return png[12:26] == struct.pack(">4sIIBB", b"IHDR", 1024, 1024, 8, 2)


def list_ios_crates() -> dict[str, Path]:
    """Returns the source directory of each crate in the static library, keyed by name and version."""
    target = "aarch64-apple-ios"
    flags = ["--edges=normal", "--prefix=none", "--features=opencv", f"--target={target}"]
    tree = run_cargo("tree", "--package=picnic-launcher", *flags)
    linked_crates = {" ".join(line.split()[:2]) for line in tree.splitlines()}
    metadata = json.loads(run_cargo("metadata", "--format-version=1", f"--filter-platform={target}"))
    return {
        name: Path(package["manifest_path"]).with_name("src")
        for package in metadata["packages"]
        if (name := f"{package['name']} v{package['version']}") in linked_crates
    }


def check_linking(target: Any) -> Iterator[str]:
    crates = list_ios_crates()
    linked = {dependency["sdk"] for dependency in target["dependencies"]}
    for name, directory in crates.items():
        if name.startswith("objc2-"):
            source = "".join(path.read_text() for path in directory.glob("generated/mod.rs"))
            for framework in re.findall(r'link\(name = "(\w+)", kind = "framework"', source):
                if f"{framework}.framework" not in linked:
                    yield f"ios/project.yml: {name} needs {framework}.framework"

    entry_source = (ROOT / "app/launcher/src/ios.rs").read_text()
    for function in re.findall(r"^void (\w+)\(void\);", read_objective_c_sources(), re.MULTILINE):
        if f'extern "C" fn {function}()' not in entry_source:
            yield f"ios/Sources: app/launcher/src/ios.rs does not export {function}"

    winit = next(directory for name, directory in crates.items() if name.startswith("winit "))
    source = "".join(path.read_text() for path in winit.glob("platform_impl/ios/*.rs"))
    for name in re.findall(r'NSClassFromString\(@("\w+")\)', read_objective_c_sources()):
        if name not in source:
            yield f"ios/Sources: winit has no class {name}"


def main() -> None:
    target = parse_file(IOS / "project.yml")["targets"]["Picnic"]
    errors = [
        *check_project_spec(target),
        *check_info_plist(parse_file(IOS / "Info.plist")),
        *check_privacy_manifest(parse_file(IOS / "PrivacyInfo.xcprivacy")),
        *check_assets(),
        *check_linking(target),
    ]
    if errors:
        sys.exit("\n".join(errors))
    print("ios/ is consistent. Only Xcode can compile its Objective-C and assets, and link it.")


if __name__ == "__main__":
    main()
