CREATE TABLE `owed_unpins` (
	`phone_id` text NOT NULL,
	`version_id` text NOT NULL,
	`preview_sha256` text NOT NULL,
	PRIMARY KEY(`phone_id`, `version_id`, `preview_sha256`)
);
