include(../transform.cmake)
