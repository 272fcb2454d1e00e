@echo off
rem Takes the unstuck robot out of each game that is found, or the one whose folder is dragged onto this file.
if not exist "%~dp0unstuck.exe" goto packed
if "%~1"=="" "%~dp0unstuck.exe" uninstall
if not "%~1"=="" "%~dp0unstuck.exe" uninstall --prefix "%~f1"
goto end

:packed
echo Unpack the archive first: right-click it and choose "Extract All". Then try again.

:end
echo.
pause
