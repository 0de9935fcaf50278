CREATE TABLE `confirmations` (
	`sha256` text PRIMARY KEY NOT NULL
);
