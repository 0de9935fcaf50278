CREATE TABLE `__new_shown` (
	`photo_id` text NOT NULL,
	`album` text NOT NULL,
	`name` text NOT NULL,
	`version_id` text NOT NULL,
	`object` text NOT NULL,
	`sha256` text NOT NULL,
	`size` integer NOT NULL,
	`mtime` integer NOT NULL,
	`path` text NOT NULL,
	`owned` integer NOT NULL,
	PRIMARY KEY(`photo_id`, `album`)
);
--> statement-breakpoint
INSERT INTO `__new_shown`("photo_id", "album", "name", "version_id", "object", "sha256", "size", "mtime", "path", "owned") SELECT "photo_id", "album", "name", "version_id", "object", "sha256", "size", "mtime", "path", "owned" FROM `shown`;--> statement-breakpoint
DROP TABLE `shown`;--> statement-breakpoint
ALTER TABLE `__new_shown` RENAME TO `shown`;--> statement-breakpoint
-- An album with a slash in its name was one folder. Following the feed again nests it.
DELETE FROM `progress` WHERE EXISTS (SELECT 1 FROM `shown` WHERE `album` LIKE '%/%');--> statement-breakpoint
CREATE INDEX `shown_by_path` ON `shown` (`path`);