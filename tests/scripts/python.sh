#!/usr/bin/env bash
# The Python package: a wheel from its source archive, installed outside the checkout, under pytest.
source "$(dirname "$0")/common.sh"
[[ $CFLAGS != *sanitize* ]] || skip "it does not use this build"
python3 -c 'import auditwheel, Bio, build, pandas, parasail, pytest' 2>/dev/null ||
    skip "it needs: pip install -r python/tests/requirements.txt"

cp -R "$ALNPLUG_SOURCE"/{LICENSE,MANIFEST.in,configure.ac,pyproject.toml,setup.py,docs,examples,gpu,host,include,plugin,python} .
# The stand-in driver runs the kernels' source, so nvcc need not optimise them.
has_plugin cuda || export NVCC=
CFLAGS=$CFLAGS ALNPLUG_CUDA_ARCH=90 MAKEFLAGS='' python3 -m build --no-isolation >build.log 2>&1 || fail "$(tail -n 30 build.log)"
python3 -m auditwheel show dist/alnplug-*-cp39-abi3-*.whl | tr '\n' ' ' | grep 'consistent with .*manylinux_' >/dev/null
python3 -m pip install -q --no-deps --target 'site packages' dist/*.whl 2>pip.log
for file in py.typed _core.pyi; do [[ -f "site packages/alnplug/$file" ]] || fail "the wheel lacks $file"; done
rm -r python/alnplug
unset ALNPLUG_PATH
PYTHONPATH="$PWD/site packages" python3 -m pytest -q -p no:cacheprovider python/tests
