#pragma once

#include "core/models/creatures/trial/trial.h"
