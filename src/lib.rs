//! A driver robot for TORCS and Speed Dreams.
