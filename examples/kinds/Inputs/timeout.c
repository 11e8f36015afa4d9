long timeout = 30;
