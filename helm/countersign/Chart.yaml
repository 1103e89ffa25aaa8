apiVersion: v2
name: countersign
description: Give work to AI bots, and prove afterwards what was done and who allowed it.
type: application
version: 0.1.0
appVersion: "0.1.0"
# For ValidatingAdmissionPolicy, native sidecars and the preStop pause.
kubeVersion: ">=1.30.0-0"
