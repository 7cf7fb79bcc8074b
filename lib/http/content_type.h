#include "http/headers.h"
