CREATE TABLE `copy_contents` (
	`copy_id` text NOT NULL,
	`sha256` text NOT NULL,
	`hashed_at` integer,
	PRIMARY KEY(`copy_id`, `sha256`)
);
