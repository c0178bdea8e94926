"""What is kept of each object. Fields are picked, so that an unforeseen one cannot leak a secret."""

import json
import re
from collections.abc import Iterable
from typing import Any

from clusteraudit.collectors.fields import nullable, one_of, shown
from clusteraudit.collectors.kubernetes.client import Object
from clusteraudit.collectors.kubernetes.products import recognise, runs_slurmd

_BULKY_LABEL = re.compile(
    r"feature\.node\.kubernetes\.io/(cpu|kernel-config|usb|memory|storage)|beta\.kubernetes\.io/"
    r"|nvidia\.com/mig-.*\.(engines|slices|memory|multiprocessors)"
)
_MARKER = re.compile(r"vcluster\.loft\.sh/|tenant|customer", re.IGNORECASE)
_NODE_INFO = ("kernelVersion", "kubeletVersion", "containerRuntimeVersion", "osImage")
_DEFAULT_CLASS = re.compile(r"storageclass\.(beta\.)?kubernetes\.io/is-default-class")
# Of a command line, only these fixed phrases and the names of monitor files are kept.
_TELLING = re.compile(
    r"dcgmi diag(?: [^\n;|&]{0,80}?(?P<level>(?:-r|--run)[ =]?(?:[1-4]|short|medium|x?long)\b))?"
    r"|\b(?:(?:all_reduce|all_gather|alltoall|reduce_scatter)_perf|gpu[-_]burn|ib_(?:write|read|send)_bw"
    r"|nvbandwidth|rvs|nhc|(?:nvidia|amd|rocm)-smi)\b"
)
_MONITOR_FILES = re.compile(r"-(?:config\.)?(?:system-log|custom-plugin)-monitors?[= ]+[\"']?([\w./,-]+)")
_HEALTH_JOB = re.compile(
    r"(gpu|node|nccl|dcgm|hpc|ib|fabric).*(health|check|diag|burn|verif)|(nccl|rccl)-test"
)


def pick(source: Object | None, *keys: str) -> Object:
    return {key: source[key] for key in keys if source is not None and source.get(key) is not None}


def _pick_shown(source: Any, *keys: str) -> Object:
    """For fields whose absence the parsers take as unknown."""
    return {key: source[key] for key in keys if shown(source, key) is not None}


def dig(source: Any, *keys: str) -> Any:
    for key in keys:
        source = source.get(key) if isinstance(source, dict) else None
    return source


def named(item: Object) -> Object:
    return pick(item["metadata"], "name") | _pick_shown(item["metadata"], "namespace")


def _namespaced(item: Object) -> Object:
    return pick(item["metadata"], "name", "namespace")


def node(item: Object) -> Object:
    """Keeps the shape of a Node, so that saved files and live replies are read alike."""
    metadata, status = item["metadata"], item.get("status", {})
    if not (shown(status, "capacity") or shown(status, "allocatable")):
        # No kubelet has reported yet, so the node may have nothing but its name.
        item, metadata, status = dict(item), dict(metadata), dict(status or {})
    spec = pick(item.get("spec"), "providerID", "podCIDRs", "podCIDR", "taints", "unschedulable")
    _require(spec.get("taints"), "key", "effect")
    _require(status.get("addresses"), "address")
    labels = {k: v for k, v in (metadata.get("labels") or {}).items() if not _BULKY_LABEL.match(k)}
    marks = {key: "" for key in metadata.get("annotations") or () if key.startswith("vcluster.loft.sh/")}
    conditions = status.get("conditions") or ()
    return {
        "kind": "Node",
        "metadata": {**named(item), "labels": labels, "annotations": marks},
        "spec": spec,
        "status": {
            **pick(status, "addresses"),
            "capacity": _resources(status.get("capacity")),
            "allocatable": _resources(status.get("allocatable")),
            "nodeInfo": _pick_shown(shown(status, "nodeInfo"), *_NODE_INFO),
            "conditions": [pick(each, "type", "status", "lastHeartbeatTime") for each in conditions],
        },
    }


def _require(items: Iterable[Object] | None, *keys: str) -> None:
    """For objects that are stored as they came."""
    for each in items or ():
        pick(each, *keys)


def _resources(amounts: Object | None) -> Object:
    return {name: amount for name, amount in (amounts or {}).items() if "/" in name or name == "memory"}


def namespace(item: Object) -> Object:
    metadata = item["metadata"]
    marks = {key: value for key, value in (metadata.get("labels") or {}).items() if _MARKER.search(key)}
    return {**named(item), "marks": marks}


def _containers(spec: Object) -> list[Object]:
    return [{"name": each["name"], "image": each.get("image", "")} for each in spec["containers"]]


def _command_lines(containers: Iterable[Object]) -> str:
    return "\n".join(" ".join([*each.get("command", ()), *each.get("args", ())]) for each in containers)


def workload(item: Object) -> Object | None:
    """None for the tenant's own applications."""
    spec = item["spec"]["template"]["spec"]
    kept = {**_namespaced(item), "containers": _containers(spec)}
    products = {each.product.name for each in recognise(kept)}
    if not products:
        return None
    kept |= pick(item["status"], "desiredNumberScheduled", "numberReady", "readyReplicas")
    kept |= _pick_shown(item["status"], "numberMisscheduled") | pick(item["spec"], "selector", "replicas")
    _require(item["spec"]["selector"].get("matchExpressions"), "key", "operator")
    kept |= pick(spec, "nodeSelector", "tolerations")
    if required := dig(spec, "affinity", "nodeAffinity", "requiredDuringSchedulingIgnoredDuringExecution"):
        kept |= required
        for term in required["nodeSelectorTerms"]:
            _require([*term.get("matchExpressions", ()), *term.get("matchFields", ())], "key", "operator")
    if products & {"node-problem-detector", "volcano"}:
        files = ",".join(_MONITOR_FILES.findall(_command_lines(spec["containers"]))).split(",")
        kept["monitors"] = [path.rpartition("/")[2] for path in files if path]
        kept["configMaps"] = [
            each["configMap"]["name"] for each in spec.get("volumes", ()) if "configMap" in each
        ]
    return kept


def _is_ready(pod: Object) -> bool:
    conditions = dig(pod, "status", "conditions") or ()
    return any(each["type"] == "Ready" and each["status"] == "True" for each in conditions)


def pod_placement(item: Object) -> Object:
    return {"node": item["spec"].get("nodeName"), "ready": _is_ready(item)}


def slurm_pod(item: Object) -> Object | None:
    containers = [each for each in _containers(item["spec"]) if "slurm" in each["name"] + each["image"]]
    if not containers or dig(item, "status", "phase") in ("Succeeded", "Failed"):
        return None
    return {**_namespaced(item), **pod_placement(item), "containers": containers}


def slurm_worker(item: Object) -> Object | None:
    pod = slurm_pod(item)
    if not pod or not runs_slurmd(pod):
        return None
    names = pod["name"], item["spec"].get("hostname"), dig(item, "status", "podIP")
    return {"node": pod["node"], "names": [name for name in names if name]}


def cron_job(item: Object) -> Object | None:
    job = item["spec"]["jobTemplate"]["spec"]
    spec = job["template"]["spec"]
    containers = [*spec.get("initContainers", ()), *spec["containers"]]
    phrases = {
        f"dcgmi diag {found['level'] or ''}".strip() if found[0].startswith("dcgmi") else found[0]
        for found in _TELLING.finditer(_command_lines(containers))
    }
    images = [each.get("image", "") for each in containers]
    if not phrases and not any(_HEALTH_JOB.search(text) for text in (item["metadata"]["name"], *images)):
        return None
    return {
        **_namespaced(item),
        **pick(item["spec"], "schedule", "suspend"),
        **pick(item.get("status"), "lastSuccessfulTime"),
        **pick(job, "completions", "parallelism"),
        **pick(spec, "priorityClassName"),
        "images": images,
        "runs": sorted(phrases),
        "limits": [_resources(dig(each, "resources", "limits")) for each in spec["containers"]],
    }


def config_map(item: Object) -> Object:
    """The rules of node-problem-detector's monitors, and the plugins of Volcano's scheduler."""
    data = item.get("data") or {}
    monitors = {name: rules for name, text in data.items() if (rules := _monitor(text))}
    plugins = re.findall(r"^\s*- name: *([\w-]+)", data.get("volcano-scheduler.conf", ""), re.MULTILINE)
    return {**named(item), "monitors": monitors, "plugins": plugins}


def _monitor(text: str) -> Object | None:
    try:
        config = json.loads(text)
        rules = [pick(rule, "type", "condition", "reason") for rule in config["rules"]]
        return {
            **pick(config, "plugin"),
            **pick(config.get("pluginConfig"), "invoke_interval"),
            "rules": rules,
        }
    except (ValueError, LookupError, TypeError, AttributeError):
        return None


def service(item: Object) -> Object | None:
    spec = item["spec"]
    if spec.get("type") != "LoadBalancer" and "IPv6" not in spec.get("ipFamilies", ()):
        return None
    has_address = bool(dig(item, "status", "loadBalancer", "ingress"))
    return {**named(item), **pick(spec, "type", "ipFamilies"), "hasAddress": has_address}


def network_policy(item: Object) -> Object:
    spec = item["spec"]
    open_to_all = any(
        not rule.get("from") or any(map(_is_anyone, rule["from"])) for rule in spec.get("ingress", ())
    )
    return {**_namespaced(item), **pick(spec, "podSelector", "policyTypes"), "admitsAnyone": open_to_all}


def _is_anyone(peer: Object) -> bool:
    everywhere = peer.get("namespaceSelector") == {} and not peer.get("podSelector")
    return everywhere or str(dig(peer, "ipBlock", "cidr")).endswith("/0")


def storage_class(item: Object) -> Object:
    notes = item["metadata"].get("annotations") or {}
    is_default = any(_DEFAULT_CLASS.fullmatch(key) and value == "true" for key, value in notes.items())
    return {**named(item), "provisioner": item["provisioner"], "default": is_default}


def claim(item: Object) -> Object:
    return pick(item["spec"], "accessModes", "storageClassName", "volumeMode") | pick(
        item.get("status"), "phase"
    )


def cluster_role(item: Object) -> Object | None:
    """Only the rules that reach the kubelet's proxy."""
    rules = [
        pick(rule, "apiGroups", "resources", "verbs")
        for rule in nullable(item, "rules")
        if "resources" in one_of(rule, "resources", "nonResourceURLs")
        and {"", "*"} & {*rule["apiGroups"]}
        and {"nodes/proxy", "*/proxy", "*"} & {*rule["resources"]}
        and {"get", "*"} & {*rule["verbs"]}
    ]
    origin = pick(
        item["metadata"].get("labels"), "kubernetes.io/bootstrapping", "addonmanager.kubernetes.io/mode"
    )
    return {**named(item), "labels": origin, "rules": rules} if rules else None


def role_binding(item: Object) -> Object | None:
    """People's names are left out."""
    subjects = item.get("subjects") or ()
    system = [each["name"] for each in subjects if each["name"].startswith("system:")]
    return {"role": item["roleRef"]["name"], "systemSubjects": system} if subjects else None


def attachment(item: Object) -> Object:
    resource = dig(item, "metadata", "annotations", "k8s.v1.cni.cncf.io/resourceName")
    return {**named(item), "resource": resource}


def service_monitor(item: Object) -> Object | None:
    spec = item["spec"]
    paths = [each.get("path") for each in spec.get("endpoints", ())]
    sources = ["cadvisor"] if "/metrics/cadvisor" in paths else []
    sources += ["kube-state-metrics"] if "kube-state-metrics" in json.dumps(spec.get("selector")) else []
    return {**named(item), "sources": sources} if sources else None


def resource_slice(item: Object) -> Object:
    spec = item["spec"]
    devices = spec.get("devices") or ()
    attributes = [dig(each, "attributes") or dig(each, "basic", "attributes") or {} for each in devices]
    return {
        **pick(spec, "driver", "nodeName"),
        "types": [dig(each, "type", "string") for each in attributes],
        "rdma": any(
            dig(value, "bool") for each in attributes for key, value in each.items() if "rdma" in key
        ),
    }
