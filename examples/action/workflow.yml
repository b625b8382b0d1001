# Copy this to .github/workflows/. It expects Uplifter's repository in the folder uplifter/ of
# yours, as a submodule for instance.
name: Diagnose kernels

on:
  workflow_dispatch:

permissions:
  contents: write
  pull-requests: write

jobs:
  diagnose:
    runs-on: self-hosted
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
          persist-credentials: false
      - id: kernels
        uses: ./uplifter/examples/action
        with:
          formula: diagnoseOnly
          docker_image: my-rocm-image:latest
          top_n: 10
          huggingface_token: ${{ secrets.HF_TOKEN }}
          create_pr: true
          # This token needs "Allow GitHub Actions to create and approve pull requests".
          intelliperf_actions_token: ${{ github.token }}
          applications: >-
            [
              {"command": "./build/reduce", "build_command": "make", "output_json": "reduce.json"},
              {"command": "python3 transpose.py", "formula": "bankConflict"}
            ]
      - uses: actions/upload-artifact@v4
        with:
          name: kernel-diagnosis
          path: |
            ${{ steps.kernels.outputs.results }}/*/*.tsv
            ${{ steps.kernels.outputs.results }}/*/roofline.svg
