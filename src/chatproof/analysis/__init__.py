"""Ask what results are worth: sabotage, calibration, and regression or noise. Nothing here knows pytest."""
