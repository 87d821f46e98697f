# What must hold of the rendered manifests. The input is the list of all objects.

def all_of($kind): map(select(.kind == $kind));
def the($kind): all_of($kind) | if length == 1 then .[0] else error("not one \($kind)") end;
def selects($pod): . as $labels | $pod.metadata.labels | . + $labels == .;
def container: .spec.containers[0];
def variable($name): container.env[] | select(.name == $name) | .value;
def check($what; condition):
  (if [condition] | length > 0 and all then "ok" else "FAILED" end) + ": " + $what;

the("StatefulSet") as $set
| the("Deployment") as $deployment
| the("Service") as $service
| $set.spec.template as $coordinator
| $deployment.spec.template as $worker
| ($coordinator | container.ports | map({(.name): .containerPort}) | add) as $ports
| all_of("NetworkPolicy") as $policies
| def pods: $coordinator, $worker;
  def policy($pod): $policies[] | select(.spec.podSelector.matchLabels | selects($pod)) | .spec;

  check("everything is in one namespace, which enforces Pod Security restricted";
    the("Namespace").metadata as $namespace
    | $namespace.labels["pod-security.kubernetes.io/enforce"] == "restricted",
      (.[] | select(.kind != "Namespace") | .metadata.namespace == $namespace.name)),
  check("pods meet that standard, with a read-only root and no API token";
    pods
    | .spec.automountServiceAccountToken == false,
      (.spec.securityContext | .runAsNonRoot, .seccompProfile.type == "RuntimeDefault"),
      (.spec.volumes[] | has("secret") or has("emptyDir")),
      (.spec.containers[].securityContext
        | .allowPrivilegeEscalation == false, .readOnlyRootFilesystem,
          .capabilities == {drop: ["ALL"]})),
  check("the image has the program's version"; pods | container.image | endswith(":" + $version)),
  check("the program knows every flag, and every variable but the system's HOME";
    ([$coordinator, $coordinator_help], [$worker, $worker_help]) as [$pod, $help]
    | $pod | container | (.args[1:][] | split("=")[0]), (.env[].name | select(. != "HOME"))
    | . as $word | $help | test("(^|[^-\\w])\($word)([^-\\w]|$)")),
  check("pods have requests, limits and time to drain";
    pods
    | .spec.terminationGracePeriodSeconds >= 10,
      (container.resources | .requests, .limits | has("cpu") and has("memory"))),
  check("each pod is given its own credentials alone, and none is insecure";
    pods
    | (container.args[0] + ".credentials") as $file
    | [.spec.volumes[].secret.items[]?.key] == [$file],
      variable("DEME_CREDENTIALS")
        == (container.volumeMounts[] | select(.name == "credentials").mountPath) + "/" + $file,
      (container.args | index("--insecure") == null)),
  check("one coordinator keeps its data on a claimed volume";
    $set.spec.replicas == 1,
    ($coordinator | container
      | [.volumeMounts[] | select(.name == $set.spec.volumeClaimTemplates[0].metadata.name)] as $at
      | any(.args[]; startswith("--data=\($at[0].mountPath)/")))),
  check("the coordinator can write temporary files";
    $coordinator | container | any(.volumeMounts[]; .mountPath == "/tmp" and .readOnly != true)),
  check("only the overlay's workers run programs, in an image of their own with a scratch folder";
    $worker | container
    | (.args | index("--allow-programs") != null),
      (.image != ($coordinator | container.image)),
      any(.volumeMounts[]; .mountPath == "/tmp" and .readOnly != true)
    | . == $runs_programs),
  check("the coordinator listens on its ports, and is probed there over TLS";
    $coordinator | container
    | (.args | index("--listen=:\($ports.grpc)") and index("--http=:\($ports.https)")),
      ((.startupProbe, .livenessProbe, .readinessProbe).httpGet
        | .scheme == "HTTPS" and .port == "https")),
  check("workers dial the Service, which leads to the coordinator alone";
    ($worker | variable("DEME_COORDINATOR")) == "\($service.metadata.name):\($ports.grpc)",
    ($service.spec.selector | selects($coordinator), (selects($worker) | not)),
    ($service.spec.ports[] | .port == $ports[.targetPort])),
  check("policies let workers reach the coordinator, and nobody reach workers";
    (policy(pods).policyTypes == ["Ingress", "Egress"]),
    ([policy($worker).ingress] == [null]),
    any(policy($worker).egress[]; .ports == [{port: $ports.grpc}]
      and (.to[0].podSelector.matchLabels | selects($coordinator))),
    any(policy($coordinator).ingress[]; .ports == [{port: $ports.grpc}]
      and (.from[0].podSelector.matchLabels | selects($worker)))),
  check("the autoscaler scales the workers, whose number applying leaves alone";
    the("HorizontalPodAutoscaler").spec.scaleTargetRef.name == $deployment.metadata.name,
    ($deployment.spec | has("replicas") | not))
