include(${PROJECT_SOURCE_DIR}/nodes/common/frequency/transform.cmake)
