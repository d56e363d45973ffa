name: prefixlint
description: Find what breaks LLM prompt caching, in Python code and JSON requests.

inputs:
  paths:
    description: Files and folders to check, one to a line.
    default: .
  args:
    description: More options for `prefixlint check`, split at white space.
    default: ""
  sarif-file:
    description: Also write a SARIF report to this file, for code scanning.
    default: ""
  working-directory:
    description: The folder to run in.
    default: .
  python-version:
    description: The Python that runs prefixlint, 3.11 or later. The job's own Python is left alone.
    default: "3.13"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - id: install
      name: Install prefixlint
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        SOURCE: ${{ github.action_path }}
      # -I keeps a `venv.py` or `pip.py` in the checked project from being run.
      run: |
        venv="$RUNNER_TEMP/prefixlint"
        "$PYTHON" -I -m venv "$venv"
        if [ -d "$venv/Scripts" ]; then bin="$venv/Scripts"; else bin="$venv/bin"; fi
        "$bin/python" -I -m pip install --quiet --disable-pip-version-check "$SOURCE"
        echo "command=$bin/prefixlint" >> "$GITHUB_OUTPUT"

    - id: check
      name: Run prefixlint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PREFIXLINT: ${{ steps.install.outputs.command }}
        PATHS: ${{ inputs.paths }}
        ARGS: ${{ inputs.args }}
        SARIF_FILE: ${{ inputs.sarif-file }}
      run: |
        read -r -a options <<< "${ARGS//$'\n'/ }"
        targets=()
        while IFS= read -r path; do
          if [ -n "$path" ]; then targets+=("$path"); fi
        done <<< "$PATHS"
        if [ -n "$SARIF_FILE" ]; then
          # A run that breaks must leave no file to upload.
          report="$RUNNER_TEMP/prefixlint.sarif"
          "$PREFIXLINT" check "${options[@]}" --format sarif --exit-zero -- "${targets[@]}" > "$report"
          mkdir -p -- "$(dirname -- "$SARIF_FILE")"
          cp -- "$report" "$SARIF_FILE"
        fi
        "$PREFIXLINT" check --format github "${options[@]}" -- "${targets[@]}"
