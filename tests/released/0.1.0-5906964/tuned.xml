<?xml version="1.0" encoding="UTF-8"?>
<params name="unstuck" version="1">
<!-- Written by unstuck tune, checksum c5e848af -->
</params>
