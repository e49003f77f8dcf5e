include(${PROJECT_SOURCE_DIR}/nodes/common/text/text.cmake)
