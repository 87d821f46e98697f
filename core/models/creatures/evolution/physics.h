#pragma once

#include "core/models/creatures/trial/physics.h"
#include "deme/v1/evolution.pb.h"
