# Other people's tests of OpenCL C, run in the simulator (docs/testing.md).

.PHONY: conformance
conformance: all ## piglit's OpenCL C tests under clkit inspect; ONLY=math chooses by path
	@tests/simulator/piglit.sh
