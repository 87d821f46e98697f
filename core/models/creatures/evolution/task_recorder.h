#pragma once

#include "core/models/creatures/trial/task_recorder.h"
