"""Looks for records that contradict each other. It changes none of them: staff decide what each finding calls for."""
