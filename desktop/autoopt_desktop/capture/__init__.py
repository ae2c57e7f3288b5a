"""Pictures from the camera and the screen."""
