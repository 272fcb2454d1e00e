@echo off
rem As install.cmd this puts the unstuck robot into each game that is found, and as uninstall.cmd it
rem takes it out. Drag a game's folder onto it to name that game.
setlocal
set "program=%~dp0unstuck.exe"
set "verb=%~n0"
set "folder=%~1"
setlocal EnableDelayedExpansion
rem Explorer quotes a dragged path only if it has a space, so the first argument ends at any
rem ampersand or comma. The program finds the whole path in the line that started cmd.exe.
set "UNSTUCK_CMD_LINE=!cmdcmdline!"
if not exist "!program!" goto packed
if not defined folder "!program!" %verb%
if defined folder "!program!" %verb% --prefix "!folder!"
goto end

:packed
echo Unpack the archive first: right-click it and choose "Extract All". Then try again.

:end
echo.
pause
rem Or cmd.exe would go on to run what follows an ampersand in that path.
if not "!UNSTUCK_CMD_LINE:&=!"=="!UNSTUCK_CMD_LINE!" exit
