#include "extract/handler.h"
